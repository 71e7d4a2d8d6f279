packages:
  - local: vendor/psm
