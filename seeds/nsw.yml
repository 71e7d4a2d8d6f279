seeds:
  - name: nsw_cps
    description: >-
      One row per man: the 185 trainees of the National Supported Work demonstration, and 15,992 untrained men from the
      Current Population Survey. re74, re75 and re78 are earnings in those years. LaLonde (1986) and Dehejia and Wahba
      (1999), from the causaldata package's nsw_mixtape and cps_mixtape (MIT licence).
  - name: nsw_experiment
    description: >-
      One row per man: the same trainees and their 260 randomised controls. Dehejia and Wahba (1999), from the
      causaldata package's nsw_mixtape (MIT licence).
