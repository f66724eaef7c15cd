# Rules for QR codes. A code's text is a file of the tree, which the other rules weigh.

- id: qr-code
  analyst: static
  all: [picture.qr_code]
  claim: "A picture or a drawing is a QR code: {values}."
  confidence: 0.95
  weight: 0
  examples:
    - {traits: [picture.qr_code]}

- id: qr-code-lure
  analyst: static
  all: [picture.qr_code_in_lure]
  claim: "The message presses its reader to sign in or to collect something, and gives its link as a QR code, which link filters do not see: {values}."
  confidence: 0.65
  weight: 3
  examples:
    - {traits: [picture.qr_code_in_lure]}

- id: qr-code-unreadable
  analyst: static
  all: [picture.unreadable_qr_code]
  claim: "A picture has the corner marks of a QR code, which could not be decoded."
  confidence: 0.8
  weight: 1
  examples:
    - {traits: [picture.unreadable_qr_code]}

- id: picture-not-searched
  analyst: static
  all: [picture.not_searched]
  claim: "A picture was not searched for QR codes: {values}."
  confidence: 0.95
  weight: 0
  examples:
    - {traits: [picture.not_searched]}
