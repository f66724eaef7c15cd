package container

import (
	"encoding/base64"
	"encoding/binary"

	"howett.net/plist"
)

func mailCarriers() map[string]carrier {
	attribute := func(id, value string) string {
		return "\x01" + id + "\x06\x00" + string(binary.LittleEndian.AppendUint32(nil, uint32(len(value)))) + value + "\x00\x00"
	}
	return map[string]carrier{
		"tnef attribute": func(spare string) string {
			return "\x78\x9f\x3e\x22\x01\x00" + attribute("\x0c\x80", ordinaryWords) + attribute("\x11\x80", spare)
		},
		"calendar attachment": func(spare string) string {
			return "BEGIN:VCALENDAR\nSUMMARY:Minutes\nATTACH;ENCODING=BASE64:" + base64.StdEncoding.EncodeToString([]byte(spare)) + "\nEND:VCALENDAR\n"
		},
		"binary property list": func(spare string) string {
			return string(must(plist.Marshal(map[string]any{"Label": "rates", "Data": []byte(spare)}, plist.BinaryFormat)))
		},
	}
}
