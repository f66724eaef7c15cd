package apk

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/formats/extent"
)

const (
	maxElements   = 20_000
	attributeSize = 20
)

// Manifest is what AndroidManifest.xml declares.
type Manifest struct {
	Package     string      `json:"package"`
	Label       string      `json:"label,omitempty"`
	VersionName string      `json:"version_name,omitempty"`
	VersionCode string      `json:"version_code,omitempty"`
	MinSDK      string      `json:"min_sdk,omitempty"`
	TargetSDK   string      `json:"target_sdk,omitempty"`
	Application string      `json:"application,omitempty"`
	Debuggable  bool        `json:"debuggable,omitempty"`
	Permissions []string    `json:"permissions"`
	Components  []Component `json:"components"`
}

// Component is an activity, an alias of one, a service, a receiver or a provider.
type Component struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Permission string `json:"permission,omitempty"`
	// Exported is as declared, and empty when it is left to Android's default.
	Exported   string   `json:"exported,omitempty"`
	Actions    []string `json:"actions,omitempty"`
	Categories []string `json:"categories,omitempty"`
	Priority   string   `json:"priority,omitempty"`
}

// ParseManifest reads binary XML. With an error, it still returns what came before the fault.
func ParseManifest(data []byte, resources Resources) (Manifest, error) {
	var (
		m           Manifest
		texts       stringPool
		ids         []byte
		open        []string
		elements    int
		sawManifest bool
	)
	for node := range children(data) {
		switch {
		case node.kind == chunkStrings && elements == 0:
			texts = readPool(node)
		case node.kind == chunkAttributeIDs && elements == 0:
			ids = extent.Little(node.data, node.headerSize).Rest
		case node.kind == chunkEndElement && len(open) > 0:
			open = open[:len(open)-1]
		case node.kind == chunkStartElement:
			if elements++; elements > maxElements {
				return m, fmt.Errorf("only the first %d elements of the manifest were read", maxElements)
			}
			name, attribute := readElement(node, texts, ids, resources)
			open, sawManifest = append(open, name), sawManifest || name == "manifest"
			m.add(open, attribute)
		}
	}
	switch {
	case !sawManifest:
		return m, errors.New("the manifest is not Android's binary XML")
	case len(open) > 0:
		return m, errors.New("the manifest is cut off")
	}
	return m, nil
}

// attributeNames goes by id, as Android does. Obfuscators blank or falsify the names beside the ids.
var attributeNames = map[uint32]string{
	0x01010001: "label", 0x01010003: "name", 0x01010006: "permission", 0x0101000f: "debuggable", 0x01010010: "exported",
	0x0101001c: "priority", 0x0101020c: "minSdkVersion", 0x0101021b: "versionCode", 0x0101021c: "versionName",
	0x01010270: "targetSdkVersion",
}

func readElement(node chunk, texts stringPool, ids []byte, resources Resources) (string, map[string]string) {
	c := extent.Little(node.data, node.headerSize+4)
	name, start, stride, count := texts.at(c.U32()), uint64(c.U16()), uint64(c.U16()), uint64(c.U16())
	attributes := map[string]string{}
	// A stride of zero would read the same bytes for every count.
	for i := range min(count, uint64(len(node.data))/attributeSize) {
		a := extent.Little(node.data, node.headerSize+start+i*stride+4)
		index, raw, _, kind, value := a.U32(), a.U32(), a.Take(3), a.U8(), a.U32()
		key := attributeNames[extent.Little(ids, 4*uint64(index)).U32()]
		switch {
		case a.Short, attributes[key] != "":
		case key != "":
			attributes[key] = resources.format(kind, value, texts)
		case texts.at(index) == "package":
			attributes["package"] = texts.at(raw)
		}
	}
	return name, attributes
}

var componentKinds = []string{"activity", "activity-alias", "service", "receiver", "provider"}

// add takes the last element of a path, if it stands where Android reads it.
func (m *Manifest) add(path []string, attribute map[string]string) {
	name := path[len(path)-1]
	inComponent := len(path) >= 3 && path[1] == "application" && slices.Contains(componentKinds, path[2])
	switch {
	case len(path) == 1 && name == "manifest":
		m.Package, m.VersionName, m.VersionCode = attribute["package"], attribute["versionName"], attribute["versionCode"]
	case len(path) == 2 && name == "uses-sdk":
		m.MinSDK, m.TargetSDK = attribute["minSdkVersion"], attribute["targetSdkVersion"]
	case len(path) == 2 && strings.HasPrefix(name, "uses-permission"):
		m.Permissions = append(m.Permissions, attribute["name"])
	case len(path) == 2 && name == "application":
		m.Label, m.Application, m.Debuggable = attribute["label"], m.className(attribute["name"]), attribute["debuggable"] == "true"
	case inComponent && len(path) == 3:
		m.Components = append(m.Components, Component{Kind: name, Name: m.className(attribute["name"]), Permission: attribute["permission"], Exported: attribute["exported"]})
	case inComponent && path[3] == "intent-filter":
		component := &m.Components[len(m.Components)-1]
		switch {
		case name == "action":
			component.Actions = append(component.Actions, attribute["name"])
		case name == "category":
			component.Categories = append(component.Categories, attribute["name"])
		case attribute["priority"] != "":
			component.Priority = attribute["priority"]
		}
	}
}

func (m *Manifest) className(name string) string {
	if name != "" && strings.LastIndexByte(name, '.') < 0 || strings.HasPrefix(name, ".") {
		return m.Package + "." + strings.TrimPrefix(name, ".")
	}
	return name
}
