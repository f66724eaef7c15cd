version: 1
name: first_look_trial
description: Gives every file a first look, whatever the rules make of it, and calls no other model.
stages:
  - {key: triage, kind: triage}
  - {key: screen_verdict, kind: verdict, depends_on: [triage], model: offline}
  - {key: first_look, kind: first_look, depends_on: [screen_verdict]}
  - {key: verdict, kind: verdict, depends_on: [first_look], model: offline, when: stages.first_look.sent_on}
