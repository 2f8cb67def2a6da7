# Prometheus alerting rules. Scrape the pods' port "metrics" as the job kube-usher.
groups:
  - name: kube-usher
    rules:
      - alert: KubeUsherDown
        expr: absent(up{job="kube-usher"} == 1)
        for: 2m
        annotations:
          summary: No replica is up, so writes that need a rule are refused.
      - alert: KubeUsherFailing
        expr: sum(rate(kube_usher_reviews_total{outcome=~"error|shed"}[5m])) > 0
        for: 10m
        annotations:
          summary: Reviews fail or are shed. The log names the cause.
      - alert: KubeUsherSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(kube_usher_review_duration_seconds_bucket[5m]))) > 1
        for: 15m
        annotations:
          summary: Reviews are nearing the API server's timeout.
      - alert: KubeUsherCacheStale
        expr: max by (resource) (kube_usher_cache_age_seconds) > 600 or min by (resource) (kube_usher_cache_usable) == 0
        for: 5m
        annotations:
          summary: Lookups of {{ $labels.resource }} are stale or failing.
      - alert: KubeUsherCertificateExpiring
        expr: min(kube_usher_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        for: 1h
        annotations:
          summary: The certificate should have been renewed by now.
