package quicnet

import (
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests only read and write addresses; nothing is sent to them.

func addresses(texts ...string) (list []netip.AddrPort) {
	for _, text := range texts {
		list = append(list, netip.MustParseAddrPort(text))
	}
	return list
}

func TestACodeSurvivesTypingButNotMistyping(t *testing.T) {
	sent := code{pin{1, 2, 3}, [8]byte{7: 9}, addresses("192.0.2.1:7777", "[2001:db8::1]:1")}
	got, err := parseCode(" " + strings.ReplaceAll(strings.ToUpper(sent.String()), "0", "O") + "\n")
	require.NoError(t, err)
	assert.Equal(t, sent, got)

	sent.addresses = sent.addresses[:1]
	text := sent.String()
	assert.Len(t, text, 48)
	for i := range text {
		for _, wrong := range []string{text[:i], text[:i] + text[i+1:], text[:i] + "x" + text[i+1:]} {
			if _, err := parseCode(wrong); wrong != text {
				assert.ErrorIs(t, err, ErrBadCode, wrong)
			}
		}
	}
	for _, address := range addresses("224.0.0.1:7", "255.255.255.255:7", "0.0.0.0:7", "192.0.2.1:0") {
		_, err := parseCode(code{addresses: []netip.AddrPort{address}}.String())
		assert.ErrorContains(t, err, "not the address of a host")
	}
}

func TestChoosingAddresses(t *testing.T) {
	own := func(texts ...string) func() ([]net.Addr, error) {
		return func() (list []net.Addr, _ error) {
			for _, text := range texts {
				ip, network, _ := net.ParseCIDR(text)
				list = append(list, &net.IPNet{IP: ip, Mask: network.Mask})
			}
			return list, nil
		}
	}
	machine := own("127.0.0.1/8", "fe80::1/64", "2001:db8::1/64", "192.0.2.1/24")
	choose := func(bound string, advertise []netip.AddrPort, own func() ([]net.Addr, error)) []netip.AddrPort {
		chosen, err := chooseAddresses(netip.MustParseAddrPort(bound), advertise, own)
		require.NoError(t, err)
		return chosen
	}
	assert.Equal(t, addresses("127.0.0.1:5"), choose("127.0.0.1:5", nil, machine))
	assert.Equal(t, addresses("192.0.2.1:5", "[2001:db8::1]:5"), choose("[::]:5", nil, machine))
	assert.Equal(t, addresses("127.0.0.1:5"), choose("[::]:5", nil, own("127.0.0.1/8")))
	assert.Equal(t, addresses("198.51.100.1:9"), choose("[::]:5", addresses("198.51.100.1:9"), machine))
	_, err := chooseAddresses(netip.AddrPort{}, make([]netip.AddrPort, 5), machine)
	assert.ErrorContains(t, err, "holds 4 addresses, not 5")
}

func FuzzParseCode(f *testing.F) {
	valid, _ := codeText.DecodeString(code{addresses: addresses("192.0.2.1:7777", "[2001:db8::1]:1")}.String())
	f.Add(valid[:len(valid)-2])
	f.Fuzz(func(t *testing.T, content []byte) {
		if c, err := parseCode(codeText.EncodeToString(appendChecksum(content))); err == nil {
			again, err := parseCode(c.String())
			require.NoError(t, err)
			assert.Equal(t, c, again)
			assert.NotEmpty(t, c.addresses)
		}
	})
}
