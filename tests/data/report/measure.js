// Runs at the end of a report, and leaves what it sees in the title, as JSON.
const all = (selector) => [...document.querySelectorAll(selector)];
const style = (element) => getComputedStyle(element);

// Relative luminance and contrast as WCAG 2 defines them.
function luminance(colour) {
	const [r, g, b] = colour.match(/[\d.]+/g).map((value) => value / 255)
		.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
	return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function backdrop(element) {
	if (element.matches("text.name")) {
		while (!element.matches("rect"))
			element = element.previousElementSibling;
		return style(element).fill;
	}
	while (style(element).backgroundColor === "rgba(0, 0, 0, 0)")
		element = element.parentElement;
	return style(element).backgroundColor;
}

function contrast(element) {
	const ink = element.matches("text") ? style(element).fill : style(element).color;
	const [a, b] = [ink, backdrop(element)].map((colour) => luminance(colour) + 0.05);
	return Math.max(a / b, b / a);
}

const members = (role) => all(`rect.${role}`).filter((box) => box.textContent.includes("bytes"));

document.title = JSON.stringify({
	paper: luminance(style(document.body).backgroundColor),
	contrast: Math.min(...all("body *:not(rect, title, style, script, svg)").map(contrast)),
	overflow: document.documentElement.scrollWidth > window.innerWidth,
	active: all("script, link, img, iframe, [src], [href]:not([href^='#'])").length - 1,
	headings: all("h2").map((heading) => heading.textContent),
	grid: all("#grid tr").map((row) => [...row.cells].map((cell) => cell.textContent)),
	holes: members("hole").length,
	marked: members("marked").map((box) => ({
		name: box.textContent.split(":")[0],
		top: box.getBoundingClientRect().top,
		width: box.getBoundingClientRect().width,
	})),
}).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e");
