# What `make deploy` builds. docs/deploy.md explains each setting.
version: 1
stack: Tribunal

# A Bedrock model or inference profile, `openai:<name>` with base_url, or `offline`.
# Newer Claude models may block malware analysis until you enrol: see docs/models.md before you change this.
model: bedrock:global.anthropic.claude-sonnet-4-6
# The team of a dropped file, unless its folder names another. `first_look` gives each file that can act one call to the small model,
# and calls the whole team only on a signal, a gap or a doubt. `screen` leaves that call out.
team: first_look
first_look_model: bedrock:global.anthropic.claude-haiku-5-5
tlp: amber

budget:
  run: {dollars: 5, tokens: 5000000, minutes: 60}
  day_dollars: 50
  urgent_dollars: 10 # the part of the day's budget that only urgent runs may spend

concurrency:
  runs: 4
  urgent: 1 # further slots, for urgent runs only

retention:
  sample_days: 0 # 0 keeps them for ever
  evidence_days: 0
  log_days: 90
  object_lock_days: 0
  delete_on_destroy: false

rescan:
  schedule: cron(0 3 ? * SUN *) # in UTC; `off` for none
  max_runs: 25

# home: my-home # a folder with your own teams/, prompts/, pack.yaml, prices.yaml, tool-servers.yaml and data/
# notify: {sns: true, alarm_email: soc@example.com}
# sandbox: {kind: cape, url: https://cape.example.com, secret: tribunal/sandbox}
# secrets: {tool_servers: tribunal/tool-servers}
# watch:
#   - {bucket: example-uploads, prefix: mail/}
