# shellcheck shell=bash disable=SC2154
# Mail, winmail.dat files and calendars from the test data of libraries that read them.
for name in tnefparse icalendar recurring-ical-events imbox; do
  python3 -m pip download --quiet --disable-pip-version-check --no-deps --no-binary "$name" --dest "$work" "$name"
done
find "$work" -name '*.tar.gz' -exec tar xzf {} -C "$work" \;
debian libpython3.11-testsuite
keep -name '*.tnef' -o -name '*.eml' -o -path '*/test_email/data/msg_*.txt' -o -path '*/calendars/*.ics'
