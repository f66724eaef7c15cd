// Package pkcs7 reads the signed data that Windows, Android, Java and Apple signatures share.
package pkcs7

import (
	"bytes"
	"errors"
	"slices"
)

const maxCertificates = 32

// SignedData is a signature with its first signer, which is the only one that code signatures use.
type SignedData struct {
	// Content is what was signed. It is absent from a detached signature.
	Content      Node
	Certificates []*Certificate
	// Signer is nil when its certificate is not enclosed.
	Signer *Certificate

	signerInfo Node
}

// Parse reads a ContentInfo that holds signed data.
func Parse(data []byte) (*SignedData, error) {
	whole := ParseNode(data)
	body := whole.At(1, 0)
	fields := body.Children()
	if whole.At(0).OID() != "1.2.840.113549.1.7.2" || len(fields) < 4 {
		return nil, errors.New("the signature is not PKCS #7 signed data")
	}
	s := &SignedData{Content: fields[2].At(1, 0), signerInfo: fields[len(fields)-1].At(0)}
	issuer, serial := s.signerInfo.At(1, 0), s.signerInfo.At(1, 1)
	for _, node := range body.tagged(tagContext0).Children() {
		certificate, err := ParseCertificate(node.Raw)
		if err != nil || len(s.Certificates) == maxCertificates {
			continue
		}
		s.Certificates = append(s.Certificates, certificate)
		if s.Signer == nil && bytes.Equal(certificate.issuer.Raw, issuer.Raw) && bytes.Equal(certificate.serial.Content, serial.Content) {
			s.Signer = certificate
		}
	}
	return s, nil
}

// Verify checks that the signer's key signed the content. It says nothing of who holds that key.
func (s *SignedData) Verify(content []byte) error {
	hash := Hash(s.signerInfo.At(2, 0).OID())
	if s.Signer == nil || hash == 0 {
		return ErrUnsupported
	}
	message, algorithm := content, s.signerInfo.At(3, 0)
	if attributes := s.signerInfo.tagged(tagContext0); attributes.Raw != nil {
		digests := attribute(attributes, "1.2.840.113549.1.9.4")
		if len(digests) != 1 || !bytes.Equal(digests[0].Content, sum(hash, content)) {
			return ErrMismatch
		}
		const tagSet = 0x31 // The attributes are signed as a set, and stored under another tag.
		message, algorithm = slices.Concat([]byte{tagSet}, attributes.Raw[1:]), s.signerInfo.At(4, 0)
	}
	return s.Signer.verify(algorithm.OID(), hash, message, s.signerInfo.tagged(tagOctets).Content)
}

// Unsigned returns the values of an attribute that the signature does not cover.
func (s *SignedData) Unsigned(oid string) []Node {
	return attribute(s.signerInfo.tagged(tagContext1), oid)
}

// SigningTime is the time that a SignerInfo states, or empty.
func SigningTime(signerInfo Node) string {
	for _, value := range attribute(signerInfo.tagged(tagContext0), "1.2.840.113549.1.9.5") {
		return Time(value)
	}
	return ""
}

func attribute(attributes Node, oid string) (values []Node) {
	for _, entry := range attributes.Children() {
		if entry.At(0).OID() == oid {
			values = append(values, entry.At(1).Children()...)
		}
	}
	return values
}
