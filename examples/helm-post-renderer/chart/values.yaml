enabled: true
tier: gold
