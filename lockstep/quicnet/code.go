package quicnet

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net/netip"
	"strings"
)

// ErrBadCode is the error for a join code that is mistyped, or is not this host's.
var ErrBadCode = errors.New("bad join code")

// code is what a join code says. Its bytes are a version, the pin, the secret, each address after its length,
// and two bytes of checksum, so that a typing mistake is caught before anything is sent anywhere.
type code struct {
	pin       pin
	secret    [8]byte // can be guessed only by asking the host, one handshake at a time
	addresses []netip.AddrPort
}

// pin is the start of the SHA-256 of the host's public key. Forging one takes 2⁹⁶ tries within one match.
type pin [12]byte

func pinOf(publicKeyInfo []byte) pin {
	sum := sha256.Sum256(publicKeyInfo)
	return pin(sum[:])
}

const (
	codeVersion  = 1
	maxAddresses = 4
	maxCodeChars = 256
)

// Douglas Crockford's alphabet, which leaves out the letters that look like digits.
var codeText = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

func appendChecksum(b []byte) []byte {
	return binary.LittleEndian.AppendUint16(b, uint16(crc32.ChecksumIEEE(b)))
}

func (c code) String() string {
	b := append(append([]byte{codeVersion}, c.pin[:]...), c.secret[:]...)
	for _, address := range c.addresses {
		ip := address.Addr().Unmap().AsSlice()
		b = binary.LittleEndian.AppendUint16(append(append(b, byte(len(ip)+2)), ip...), address.Port())
	}
	return codeText.EncodeToString(appendChecksum(b))
}

func parseCode(text string) (c code, err error) {
	const fixed = 1 + len(c.pin) + len(c.secret)
	mistyped := fmt.Errorf("%w: it is mistyped or cut short", ErrBadCode)
	if text = strings.TrimSpace(text); len(text) > maxCodeChars {
		return code{}, mistyped
	}
	b, err := codeText.DecodeString(strings.NewReplacer("o", "0", "i", "1", "l", "1").Replace(strings.ToLower(text)))
	end := len(b) - 2
	if err != nil || end <= fixed || string(appendChecksum(b[:end:end])) != string(b) {
		return code{}, mistyped
	}
	if b[0] != codeVersion {
		return code{}, fmt.Errorf("%w: it has format %d, and this program reads %d", ErrBadCode, b[0], codeVersion)
	}
	copy(c.secret[:], b[1+copy(c.pin[:], b[1:]):])
	for b = b[fixed:end]; len(b) > 0; b = b[1+b[0]:] {
		var address netip.AddrPort
		if b[0] != 4+2 && b[0] != 16+2 || int(b[0]) >= len(b) || len(c.addresses) == maxAddresses ||
			address.UnmarshalBinary(b[1:1+b[0]]) != nil {
			return code{}, mistyped
		}
		if err := checkAddress(address); err != nil {
			return code{}, fmt.Errorf("%w: %w", ErrBadCode, err)
		}
		c.addresses = append(c.addresses, netip.AddrPortFrom(address.Addr().Unmap(), address.Port()))
	}
	return c, nil
}

func checkAddress(address netip.AddrPort) error {
	if ip := address.Addr().Unmap(); address.Port() == 0 || !ip.IsGlobalUnicast() && !ip.IsLoopback() {
		return fmt.Errorf("%v is not the address of a host", address)
	}
	return nil
}
