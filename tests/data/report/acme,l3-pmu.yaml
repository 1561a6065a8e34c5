# SPDX-License-Identifier: (GPL-2.0-only OR BSD-2-Clause)
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/acme,l3-pmu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Acme L3 cache PMU

maintainers:
  - tester <tester@example.org>

properties:
  compatible:
    const: acme,l3-pmu

  reg:
    maxItems: 1

required:
  - compatible
  - reg

additionalProperties: false

examples:
  - |
    pmu@1000 {
        compatible = "acme,l3-pmu";
        reg = <0x1000 0x100>;
    };
