from dbt_psm.cli import main

main(prog_name="psm")
