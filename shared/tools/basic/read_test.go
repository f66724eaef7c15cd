package basic

import (
	"encoding/json"
	"strings"
	"testing"

	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/packages"
)

func TestReadTakesTheAddressesOfListings(t *testing.T) {
	file := tooltest.File(t, "pe", packages.PE{Sections: []packages.Section{
		{Name: ".code", Data: []byte{0xc3}, Characteristics: packages.Code},
		{Name: ".data", Data: []byte("some plain words"), Characteristics: packages.Data},
	}}.Bytes())
	for _, address := range []string{`"0x3005"`, `"0x403005"`, `12293`} {
		out := tooltest.Run[readOutput](t, readTool(), file, `{"length":5,"hex":true,"address":`+address+`}`)
		if out.Address != "0x3005" || out.Dump[0] != "0x3005 706c61696e plain" {
			t.Errorf("%s: %+v", address, out)
		}
	}
	for _, args := range []string{`{"address":"0x999999"}`, `{"address":"words"}`, `{"address":"0x3000","offset":4}`} {
		if _, err := readTool().Run(t.Context(), file, json.RawMessage(args)); err == nil {
			t.Errorf("%s was taken", args)
		}
	}
}

func TestAKeyOfTheAgentsChoiceIsMarked(t *testing.T) {
	file := fileOf(t, strings.Repeat("\x00", 64), "k3y!")
	for key, supplied := range map[string]string{"6576696c": "key", "6576": "key", "6b337921": ""} {
		if out := tooltest.Run[decodeOutput](t, decodeTool(), file, `{"length":8,"steps":["xor:`+key+`"]}`); out.AgentSupplied != supplied {
			t.Errorf("%s: %+v", key, out)
		}
	}
}
