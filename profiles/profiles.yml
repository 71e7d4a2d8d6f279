psm_demo:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('PSM_DUCKDB_PATH', 'demo.duckdb') }}"
      threads: 4
    postgres:
      type: postgres
      host: "{{ env_var('PGHOST', 'localhost') }}"
      port: "{{ env_var('PGPORT', '5432') | as_number }}"
      user: "{{ env_var('PGUSER') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('PGDATABASE') }}"
      schema: "{{ env_var('PSM_SCHEMA', 'psm_demo') }}"
      threads: 4
    spark:
      type: spark
      method: session
      host: localhost
      schema: "{{ env_var('PSM_SCHEMA', 'psm_demo') }}"
      threads: 2
      server_side_parameters:
        spark.master: "{{ env_var('PSM_SPARK_MASTER', 'local[*]') }}"
        spark.sql.shuffle.partitions: "{{ env_var('PSM_SPARK_PARTITIONS', '8') }}"
        spark.log.level: ERROR
