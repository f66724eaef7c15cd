package archive

import (
	"archive/zip"
	"errors"
	"hash/crc32"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

func nameInZip(t *testing.T, header zip.FileHeader) (name string) {
	var out strings.Builder
	w := zip.NewWriter(&out)
	_, err := w.CreateHeader(&header)
	err = errors.Join(err, w.Close(), Walk("zip", strings.NewReader(out.String()), int64(out.Len()), nil, func(entry Entry) error {
		name = entry.Name
		return nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	return name
}

func TestNamesAreReadInTheirCodePage(t *testing.T) {
	for page, names := range map[encoding.Encoding]string{
		charmap.CodePage437:     "Résumé.doc Größe.txt Rechnung_März.pdf año.xls",
		charmap.CodePage866:     "счет.pdf.vbs Документы/договор.doc ПЛАТЕЖ.exe",
		japanese.ShiftJIS:       "請求書.xls お知らせ.txt データ一覧.csv 見積表.js",
		korean.EUCKR:            "견적서.hwp 이력서_최종.doc",
		simplifiedchinese.GBK:   "发票信息.exe 工资明细表.xls",
		traditionalchinese.Big5: "會議記錄.doc",
	} {
		for want := range strings.FieldsSeq(names) {
			stored, _ := page.NewEncoder().String(want)
			if got := nameInZip(t, zip.FileHeader{Name: stored, NonUTF8: true}); got != want {
				t.Errorf("%s is read as %s", want, got)
			}
		}
	}
}

func TestAUnicodePathCountsOnlyForItsOwnName(t *testing.T) {
	const stored, unicode = "a\x9b.txt", "aø.txt"
	for checked, want := range map[string]string{stored: unicode, "another": "a¢.txt"} {
		field := le.AppendUint32([]byte{0x75, 0x70, byte(5 + len(unicode)), 0, 1}, crc32.ChecksumIEEE([]byte(checked)))
		if got := nameInZip(t, zip.FileHeader{Name: stored, NonUTF8: true, Extra: append(field, unicode...)}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
