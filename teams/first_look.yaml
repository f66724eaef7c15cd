version: 1
name: first_look
description: The rules clear what cannot act. One call to a small model clears what can, or sends it on. A signal or a gap goes to the whole team.
stages:
  - {key: triage, kind: triage}
  - {key: screen, kind: analysis, agents: [static, dynamic, network], depends_on: [triage], model: offline}
  - {key: screen_verdict, kind: verdict, depends_on: [screen], model: offline}
  - key: first_look
    kind: first_look
    depends_on: [screen_verdict]
    when: stages.screen_verdict.verdict == "Benign" and fully_seen and can_act
  - key: screen_report
    kind: report
    depends_on: [first_look]
    model: offline
    when: stages.screen_verdict.verdict == "Benign" and fully_seen and not stages.first_look.sent_on
  - key: analysis
    kind: analysis
    agents: [static, dynamic, network]
    depends_on: [first_look]
    inject_upstream: none
    when: not stages.screen_report.ran
  - {key: debate, kind: debate, depends_on: [analysis], when: stages.analysis.ran}
  - {key: verdict, kind: verdict, depends_on: [debate], when: stages.analysis.ran}
  - {key: report, kind: report, depends_on: [verdict], when: stages.analysis.ran}
