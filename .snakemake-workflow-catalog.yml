usage:
  mandatory-flags:
    desc: >-
      The rules run in Snakemake's own environment, which must have the gamelearn package.
      environment.yml makes such an environment. No flag is needed beyond --cores.
    flags:
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
