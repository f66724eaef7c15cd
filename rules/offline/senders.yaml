# Rules for a mail's sender who passes for someone that the recipient knows.

- id: mail-forged-colleague
  analyst: static
  all: [mail.forged_colleague]
  # A contact form, or a colleague who writes from home, has the same headers.
  any: [concept.asks_money, concept.secrecy, concept.asks_identity]
  claim: "The mail impersonates a sender at the recipient's own domain, fails its checks, and has replies go elsewhere: {values}."
  technique: T1656
  confidence: 0.85
  weight: 3
  category: phishing
  examples:
    - type: eml
      text: |-
        Authentication-Results: mx.corp.example; spf=fail; dmarc=fail
        From: chief@corp.example
        To: clerk@corp.example
        Reply-To: chief@elsewhere.test

        Make the wire transfer today.

- id: mail-lookalike-sender
  analyst: static
  all: [mail.lookalike_sender]
  claim: "The sender's domain impersonates the recipient's, or an earlier correspondent's, with letters that look alike: {values}."
  technique: T1656
  confidence: 0.8
  weight: 3
  category: phishing
  examples:
    - type: eml
      text: |-
        From: chief@hol1ow.example
        To: clerk@hollow.example
        Subject: Payment

        Pay this today.
