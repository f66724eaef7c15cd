nltest /server:dc.corp.test /domain_trusts /all_trusts
