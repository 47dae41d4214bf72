name: Something is wrong
description: A wrong cell, a crash, a file that does not open, or anything that the manual does not match
body:
  - type: textarea
    id: what
    attributes:
      label: What you did, and what happened
      description: Give the command or the steps, what you expected, and the pattern's file if there is one.
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The output of `torus-life report`
      description: >-
        It gives the version, the system and the GPUs, takes about a minute, and sends nothing anywhere.
        For the site, open its `report.html`. If it does not run, paste the error.
    validations:
      required: true
