//go:build full

package engine

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"tribunal/shared/detect"
	"tribunal/shared/detect/ruleset"
	"tribunal/shared/tools"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/tools/engine/python/enginetest"
	"tribunal/shared/tools/tooltest"
)

const memberRules = `rule common { meta: weight = "weak" strings: $a = "line" condition: $a }
rule rare { meta: weight = "decisive" strings: $a = "inert marker" condition: $a at 3 and filesize == 15 }
rule wrapper { condition: uint16(0) == 0x4b50 and filesize < 200 }`

// manyMembers holds 5,000 texts that match one rule, and then data, in an archive of its own, that matches another.
func manyMembers(t *testing.T) *tools.File {
	var members []string
	for i := range 5000 {
		members = append(members, fmt.Sprintf("notes/%d.txt", i), fmt.Sprintf("line %d\n", i))
	}
	inner := zipOf(t, "table.bin", "\x00\x01\x02inert marker", "starter.txt", "mshta http://a.example/")
	file := tooltest.File(t, "zip", zipOf(t, append(members, "inner.zip", string(inner))...))
	file.RuleDirs = []string{folderOf(t, map[string]string{"a.yar": memberRules})}
	return file
}

func checkMembers(t *testing.T, engine host) {
	h := &watchedHost{host: engine}
	out := tooltest.Run[MembersOutput](t, yaraScanMembers(h), manyMembers(t), "")
	if h.calls != 1 || out.Scanned < 5003 || out.Matched != 5001 || len(out.Gaps) > 0 || len(out.Traits) > maxYARATraits {
		t.Fatalf("after %d calls: %d scanned, %d matched, %+v", h.calls, out.Scanned, out.Matched, out.Facts)
	}
	first := out.Traits[0]
	equal(t, first.ID, "yara.decisive")
	equal(t, first.Values, []string{"rare", "inert marker"})
	equal(t, first.Where, "offset 0x3")
	equal(t, first.Member.Path, []string{"inner.zip", "table.bin"})
}

func TestEveryMemberIsScannedInOneRequest(t *testing.T) {
	enginetest.Use(t, python.YARA)
	checkMembers(t, local{})
}

func TestMembersKeepTheirPathsAcrossBatches(t *testing.T) {
	enginetest.Use(t, python.YARA)
	file, h := manyMembers(t), &watchedHost{host: local{}}
	rules, err := rulesFor(file, ruleset.YARA)
	equal(t, err, nil)
	out, err := (&memberScan{host: h, file: file, rules: rules, batchBytes: 20_000}).run(t.Context())
	if err != nil || h.calls < 4 || out.Matched != 5001 {
		t.Fatalf("after %d calls, %d matched: %v", h.calls, out.Matched, err)
	}
	equal(t, out.Members[0].Path, []string{"inner.zip", "table.bin"})
}

func TestAWrapperIsScannedInPlaceOfItsSample(t *testing.T) {
	enginetest.Use(t, python.YARA)
	file := tooltest.File(t, "zip", zipOf(t, "a.txt", "a line"))
	file.RuleDirs = []string{folderOf(t, map[string]string{"a.yar": memberRules})}
	out := tooltest.Run[MembersOutput](t, yaraScanMembers(local{}), file, fmt.Sprintf(`{"wraps": "%x"}`, sha256.Sum256([]byte("a line"))))
	equal(t, out.Traits, []detect.Trait{{ID: "yara.weak", Values: []string{"wrapper"}}})
}
