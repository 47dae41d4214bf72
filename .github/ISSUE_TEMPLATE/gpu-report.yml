name: A report from my GPU
description: Whether it gets every cell right, and how fast. A report in which all is well is useful too.
title: "Report: "
body:
  - type: textarea
    id: report
    attributes:
      label: The output of `torus-life report`
      description: >-
        It verifies and times every adapter in about a minute, and sends nothing anywhere.
        For the site, open its `report.html`.
    validations:
      required: true
