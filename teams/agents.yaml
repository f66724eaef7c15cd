# The built-in agents. An analyst is offered those of its tools that can read the sample or a file inside it.
# Every agent that has tools can also read any ledger entry.
agents:
  static:
    prompt: static.md
    tools: [strings, search_bytes, read_bytes, decode_text, read_function, xrefs, call_path, dex_classes, dex_method, attack_lookup]
  dynamic:
    prompt: dynamic.md
    tools: [query_calls, query_events, attack_lookup]
  network:
    prompt: network.md
    tools: [query_conversations, strings, search_bytes, decode_text, xrefs, read_function, attack_lookup]
  triage:
    prompt: triage.md
    tools: [strings, search_bytes, attack_lookup]
  reverser:
    prompt: reverser.md
    tools: [read_function, decompile_function, xrefs, call_path, run_decoder, decode_bytes, read_bytes, search_bytes, dex_classes, dex_method, attack_lookup]
  android_static:
    prompt: android_static.md
    tools: [dex_classes, dex_method, decode_text, attack_lookup]
  generalist:
    prompt: generalist.md
    tools: [strings, search_bytes, decode_text, read_function, xrefs, query_events, query_conversations, attack_lookup]
  lead:
    prompt: lead.md
    tools: [ask_static, ask_dynamic, ask_network, ask_reverser, attack_lookup]
  mediator:
    prompt: mediator.md
    tools: [attack_lookup]
  judge:
    prompt: judge.md
    tools: [attack_lookup]
  reporter:
    prompt: reporter.md
  first_look:
    prompt: first_look.md
