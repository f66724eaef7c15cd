package basic

import (
	"bytes"
	"io"

	"tribunal/shared/formats/mail"
	"tribunal/shared/tools"
)

// mailIndicators reads a mail as its reader sees it. As it is stored, line ends and escapes cut its links apart.
// Its attachments and its other messages are files of their own.
func mailIndicators(file *tools.File) (*indicatorList, error) {
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size))
	if err != nil {
		return nil, err
	}
	message := mail.ParseEML(data)
	headers := bytes.Clone(data)
	for _, decoded := range message.Decoded {
		copy(headers[decoded.Offset:], bytes.Repeat([]byte{'\n'}, int(decoded.Size)))
	}
	list := &indicatorList{}
	list.add(string(headers), func(index int) string { return place(int64(index)) })
	for _, content := range message.Texts() {
		list.add(content, func(int) string { return "body" })
	}
	return list, nil
}
