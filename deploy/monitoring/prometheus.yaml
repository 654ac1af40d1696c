# For a Prometheus in the cluster, whose service account may list and watch Signwire's pods.
rule_files: [alerts.yaml]

scrape_configs:
  - job_name: signwire
    scrape_interval: 15s
    kubernetes_sd_configs:
      - role: pod
        namespaces: { names: [signwire] }
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_phase, __meta_kubernetes_pod_container_port_name]
        regex: Running;metrics.*
        action: keep
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: pod
