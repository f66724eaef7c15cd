package engine

import (
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/text/lazy"
	"tribunal/shared/text/printable"
)

const maxTechniques = 6

// rank orders the weight classes of rules/offline/README.md, and is -1 for any other word.
func rank(class string) int {
	return slices.Index([]string{"context", "weak", "notable", "strong", "decisive"}, class)
}

func (m YARAMatch) meta(keys ...string) string {
	for _, key := range keys {
		if i := slices.IndexFunc(m.Meta, func(meta YARAMeta) bool { return strings.EqualFold(meta.Key, key) }); i >= 0 {
			return strings.TrimSpace(m.Meta[i].Value)
		}
	}
	return ""
}

// weight reads Tribunal's own key, then the score that YARA Forge and THOR use, then a severity. With none of them, a rule is weak unless it names a family.
func (m YARAMatch) weight() string {
	if class := strings.ToLower(m.meta("weight")); rank(class) >= 0 {
		return class
	}
	if score, err := strconv.ParseFloat(m.meta("score"), 64); err == nil {
		switch {
		case score >= 85:
			return "decisive"
		case score >= 70:
			return "strong"
		case score >= 60:
			return "notable"
		case score >= 40:
			return "weak"
		}
		return "context"
	}
	switch strings.ToLower(m.meta("severity", "level")) {
	case "critical":
		return "decisive"
	case "high":
		return "strong"
	case "medium":
		return "notable"
	case "low":
		return "weak"
	case "info", "informational":
		return "context"
	}
	if m.family() != "" {
		return "strong"
	}
	// Public collections have hundreds of rules that only describe a file, and none says so.
	return "weak"
}

func (m YARAMatch) family() string {
	family := m.meta("family", "malware_family", "malware", "malpedia_family")
	if slices.Contains([]string{"unknown", "generic", "none", "n/a", "true", "false"}, strings.ToLower(family)) {
		return ""
	}
	return printable.Clip(family, maxValueBytes)
}

var techniqueID = lazy.Regexp(`\b[Tt](1\d{3})(?:[._/](\d{3}))?\b`)

func (m YARAMatch) techniques() []string {
	sources := slices.Clone(m.Tags)
	for _, meta := range m.Meta {
		key := strings.ToLower(meta.Key)
		if slices.ContainsFunc([]string{"technique", "attack", "att&ck", "mitre", "ttp"}, func(word string) bool { return strings.Contains(key, word) }) {
			sources = append(sources, meta.Value)
		}
	}
	var ids []string
	for _, match := range techniqueID().FindAllStringSubmatch(strings.Join(sources, " "), maxTechniques) {
		if id := strings.TrimSuffix("T"+match[1]+"."+match[2], "."); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}
