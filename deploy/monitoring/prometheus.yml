# Give each cluster, and each federation's routers, a job of its own whose name begins with
# "candor": the rules and the dashboard tell them apart by it.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: candor
    # Made by: candor token create --user prometheus --role viewer
    authorization: {credentials_file: candor.token}
    # For a server with TLS:
    # scheme: https
    # tls_config: {ca_file: ca.pem}
    static_configs:
      # Every server of the cluster, standbys too.
      - targets: ["127.0.0.1:7420"]
