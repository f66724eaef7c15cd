package drawing

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tribunal/shared/formats/picture"
)

// attributes holds an element's attributes and its style's properties. The last of a name is in force.
type attributes []html.Attribute

func (a attributes) get(name string) string {
	for _, attribute := range slices.Backward(a) {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// styleSheet holds the properties by the last class or element name of a selector.
type styleSheet map[string]attributes

func (s styleSheet) read(source string) {
	const maxProperties, maxSelectors = 32, 10_000
	for rule := range strings.SplitSeq(source, "}") {
		selectors, body, _ := strings.Cut(rule, "{")
		properties := appendProperties(nil, body)
		for selector := range strings.SplitSeq(selectors, ",") {
			selector = strings.TrimSpace(selector)
			selector = selector[strings.LastIndexAny(selector, " >")+1:]
			selector = selector[max(strings.LastIndexByte(selector, '.'), 0):]
			if len(s) < maxSelectors && len(s[selector])+len(properties) <= maxProperties {
				s[selector] = append(s[selector], properties...)
			}
		}
	}
}

func (s styleSheet) cascade(all attributes, name string, own []html.Attribute) attributes {
	all = append(append(all, own...), s[name]...)
	for class := range strings.FieldsSeq(attributes(own).get("class")) {
		all = append(all, s["."+class]...)
	}
	return appendProperties(all, attributes(own).get("style"))
}

func appendProperties(all attributes, declarations string) attributes {
	for declaration := range strings.SplitSeq(declarations, ";") {
		if name, value, ok := strings.Cut(declaration, ":"); ok {
			value, _, _ = strings.Cut(value, "!")
			all = append(all, html.Attribute{Key: strings.ToLower(strings.TrimSpace(name)), Val: strings.TrimSpace(value)})
		}
	}
	return all
}

// ink is a grey, or nothing.
type ink struct {
	grey             byte
	isShown, isGiven bool
}

// style is what an element hands down.
type style struct {
	transform          Matrix
	fill, stroke       ink
	strokeWidth        float64
	colour, background byte
	isEvenOdd          bool
	keepsLines         bool
	// isDefinition is set for shapes that show only where a use element puts them.
	isDefinition bool
}

func firstStyle() style {
	return style{transform: Identity(), fill: ink{isShown: true}, strokeWidth: 1, background: white}
}

func (s style) with(name string, all attributes) style {
	s.keepsLines = s.keepsLines || name == "pre"
	if name == "defs" || name == "symbol" || name == "pattern" || name == "clippath" || name == "mask" {
		s.isDefinition, s.transform = true, Identity()
	}
	for _, attribute := range all {
		switch value := attribute.Val; attribute.Key {
		case "fill":
			s.fill = parseInk(value)
		case "stroke":
			s.stroke = parseInk(value)
		case "stroke-width":
			s.strokeWidth = number(value)
		case "fill-rule", "clip-rule":
			s.isEvenOdd = value == "evenodd"
		case "white-space":
			s.keepsLines = strings.HasPrefix(value, "pre")
		case "color":
			s.colour = parseInk(value).or(s.background)
		case "opacity", "visibility":
			if value == "0" || value == "hidden" {
				s.colour, s.fill = s.background, ink{isGiven: true}
			}
		case "bgcolor", "background", "background-color":
			s.background = parseInk(value).or(s.background)
		case "transform":
			s.transform = parseTransform(value).Then(s.transform)
		}
	}
	return s
}

func (i ink) or(behind byte) byte {
	if i.isShown {
		return i.grey
	}
	return behind
}

// isPale tells the names of colours on which a dark module shows. The library's table of them all is built at start-up.
func isPale(name string) bool {
	const pale = " snow ivory beige linen azure yellow gold silver gainsboro lavender cornsilk honeydew mintcream aliceblue seashell oldlace wheat pink cyan aqua lime "
	return strings.Contains(name, "white") || strings.HasPrefix(name, "light") || strings.HasPrefix(name, "pale") || strings.Contains(pale, " "+name+" ")
}

// parseInk takes a gradient, and any other paint that it does not know, for black.
func parseInk(value string) ink {
	value = strings.ToLower(strings.TrimSpace(value))
	shown := func(red, green, blue byte) ink { return ink{picture.Luminance(red, green, blue), true, true} }
	if strings.HasPrefix(value, "rgb") {
		parts := numbers(value)
		if len(parts) < 3 || len(parts) > 3 && parts[3] == 0 {
			return ink{isGiven: true}
		}
		scale := 1.0
		if strings.Contains(value, "%") {
			scale = 2.55
		}
		channel := func(i int) byte { return byte(min(max(parts[i]*scale, 0), 0xff)) }
		return shown(channel(0), channel(1), channel(2))
	}
	value, _, _ = strings.Cut(value, " ")
	if isPale(value) {
		return shown(0xff, 0xff, 0xff)
	}
	digits := strings.TrimPrefix(value, "#")
	bits, err := strconv.ParseUint(digits, 16, 32)
	switch {
	case err == nil && len(digits) == 3:
		return shown(byte(bits>>8)*0x11, byte(bits>>4&0xf)*0x11, byte(bits&0xf)*0x11)
	case err == nil && len(digits) == 6:
		return shown(byte(bits>>16), byte(bits>>8), byte(bits))
	case err == nil && len(digits) == 8 && byte(bits) != 0:
		return shown(byte(bits>>24), byte(bits>>16), byte(bits>>8))
	case err == nil || value == "none" || value == "transparent" || value == "":
		return ink{isGiven: true}
	}
	return shown(0, 0, 0)
}
