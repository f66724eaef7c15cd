# Rules for the traits of unpack.

- id: container-double-extension
  analyst: static
  all: [container.double_extension]
  claim: "A file that Windows would run masquerades behind a double file extension or padding: {values}."
  technique: T1036.007
  confidence: 0.9
  weight: 3
  examples:
    - {specimen: forwarded.msg}

- id: container-override
  analyst: static
  all: [container.right_to_left_override]
  claim: "A file's name is disguised with the right-to-left override character: {values}."
  technique: T1036.002
  confidence: 0.9
  weight: 4
  examples:
    - {specimen: photos.zip}

- id: container-disguised-program
  analyst: static
  all: [container.disguised_program]
  claim: "An executable masquerades as another file type by its extension: {values}."
  technique: T1036.008
  confidence: 0.85
  weight: 3
  examples:
    - {traits: [container.disguised_program]}

- id: container-traversal
  analyst: static
  all: [container.path_traversal]
  claim: "A member's name leads out of the folder that the archive is extracted to: {values}."
  confidence: 0.9
  weight: 3
  examples:
    - {traits: [container.path_traversal]}

- id: container-image-wraps-program
  analyst: static
  all: [container.image_wraps_program]
  claim: "The disk image holds little besides a program, script or shortcut, a container format used to bypass the Mark-of-the-Web: {values}."
  technique: T1553.005
  confidence: 0.65
  weight: 2
  examples:
    - {traits: [container.image_wraps_program]}

- id: container-image-hides-file
  analyst: static
  all: [container.image_hides_file]
  claim: "A small disk image with something to run also has a hidden file: {values}."
  technique: T1564.001
  confidence: 0.8
  weight: 2
  examples:
    - {traits: [container.image_hides_file]}

- id: container-help-starts-program
  analyst: static
  all: [container.help_starts_program]
  claim: "A page of the help file has a control that starts a program: {values}."
  confidence: 0.6
  weight: 1
  examples:
    - {traits: [container.help_starts_program]}

- id: container-help-starts-program-by-script
  analyst: static
  all: [container.help_starts_program_by_script]
  claim: "A page of the help file has a control that starts a program, and script that can press it: {values}."
  technique: T1218.001
  confidence: 0.8
  weight: 4
  examples:
    - {traits: [container.help_starts_program_by_script]}

- id: container-name-clash
  analyst: static
  all: [container.file_and_folder_share_name]
  claim: "A file and a folder share a name, which can make an archiver open the wrong file: {values}."
  confidence: 0.85
  weight: 2
  examples:
    - {traits: [container.file_and_folder_share_name]}

- id: container-hidden-program
  analyst: static
  all: [container.shortcut_beside_hidden_program]
  claim: "A visible shortcut stands beside a hidden file that is a program or a script: {values}."
  technique: T1564.001
  confidence: 0.9
  weight: 4
  examples:
    - {specimen: shipping.iso}

- id: container-password-from-mail
  analyst: static
  all: [container.password_from_mail]
  claim: "An attachment is encrypted with a password that the mail itself gives, which keeps it from scanners: {values}."
  technique: T1027.013
  confidence: 0.85
  weight: 2
  examples:
    - {specimen: forwarded.msg}

- id: container-mail-program
  analyst: static
  all: [container.mail_carries_program]
  claim: "The mail's attachment is or holds a program, a script or a shortcut, as a spearphishing attachment does: {values}."
  technique: T1566.001
  confidence: 0.7
  weight: 2
  examples:
    - {specimen: forwarded.msg}

- id: container-locked-mail-program
  analyst: static
  all: [container.mail_carries_program, container.password_from_mail]
  claim: "A program, a script or a shortcut came in a mail that also gives an attachment's password: {values}."
  confidence: 0.8
  weight: 2
  examples:
    - {specimen: forwarded.msg}

- id: container-document-program
  analyst: static
  all: [container.document_embeds_program]
  claim: "The document embeds a program, a script or a shortcut for the user to open and execute: {values}."
  technique: T1204.002
  confidence: 0.85
  weight: 3
  category: dropper
  examples:
    - {specimen: attachment.pdf}

- id: container-opendocument-macro
  analyst: static
  all: [container.opendocument_macro]
  claim: "The OpenDocument file holds Basic macros: {values}."
  confidence: 0.9
  weight: 1
  examples:
    - {traits: [container.opendocument_macro]}

- id: container-overlap
  analyst: static
  all: [container.overlapping_members]
  claim: "Members of the zip share their data, as in a zip bomb: {values}."
  confidence: 0.9
  weight: 3
  examples:
    - {traits: [container.overlapping_members]}

- id: container-expansion
  analyst: static
  all: [container.expands_past_limit]
  claim: "The content expands past the limit on unpacked data: {values}."
  confidence: 0.95
  weight: 1
  examples:
    - {traits: [container.expands_past_limit]}

- id: container-locked
  analyst: static
  all: [container.locked]
  claim: "Some content is locked with an unknown password, and was not examined."
  confidence: 0.95
  weight: 1
  examples:
    - {traits: [container.locked]}

- id: container-encrypted
  analyst: static
  all: [container.encrypted]
  claim: "Encrypted content was opened: {values}."
  confidence: 0.95
  weight: 0
  examples:
    - {specimen: forwarded.msg}
