package form

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// parser is a stream of JSON tokens that can tell where an error lies.
type parser struct {
	*jsontext.Decoder
	text    []byte
	counted int // see Counted
	context any // see In
}

// Read reads all of r as one value, in UTF-8, or in UTF-16 with a byte-order mark. It refuses over limit MiB.
func (c Codec[V]) Read(r io.Reader, limit int, v *V) error {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), int64(limit)<<20+1))
	if err != nil {
		return err
	}
	if len(text) > limit<<20 {
		return fmt.Errorf("the file is over the limit of %d MiB", limit)
	}
	return c.Parse(text, v)
}

// Append appends the text of v.
func (c Codec[V]) Append(dst []byte, v *V) []byte { return c.write(dst, v) }

// Parse reads UTF-8 text as exactly one value. Keys that it lacks leave their parts of v as they are.
func (c Codec[V]) Parse(text []byte, v *V) error {
	p := &parser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(text)), text: text}
	err := c.read(p, v)
	if err == nil {
		if _, err = p.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = errors.New("more text follows the end of the JSON")
		}
	}
	offset := p.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = syntax.ByteOffset
		place := placed(err)
		if errors.Is(syntax, jsontext.ErrDuplicateName) {
			place.cause = fmt.Errorf("the key %.40q is given twice", syntax.JSONPointer.LastToken())
		} else {
			place.cause = fmt.Errorf("not valid JSON: %w", syntax.Err)
		}
		err = place
	}
	before := text[:offset]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("line %d, column %d: %w", line, column, err)
}

// expect reads a token of one kind; 't' stands for both booleans.
func (p *parser) expect(kind jsontext.Kind) (jsontext.Token, error) {
	token, err := p.ReadToken()
	if errors.Is(err, io.EOF) {
		return token, errors.New("the file is empty")
	}
	if got := token.Kind(); err == nil && got != kind && (kind != 't' || got != 'f') {
		err = fmt.Errorf("must be %s, not %s", kindNames[kind], kindNames[got])
	}
	return token, err
}

var kindNames = map[jsontext.Kind]string{
	'{': "an object", '[': "a list", '"': "a string", '0': "a number", 't': "true or false", 'f': "true or false", 'n': "null",
}

// refuseNext returns reason, unless what comes next is not even JSON.
func (p *parser) refuseNext(reason error) error {
	if _, err := p.ReadToken(); err != nil {
		return err
	}
	return reason
}

// nameAt returns the name of the object whose text follows offset, wherever among its keys the name stands.
func (p *parser) nameAt(offset int64) string {
	d := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimLeft(p.text[offset:], ",: \t\r\n")))
	for token, err := d.ReadToken(); err == nil && d.StackDepth() == 1; token, err = d.ReadToken() {
		if token.Kind() == '{' {
			continue
		}
		if token.String() == "name" && d.PeekKind() == '"' {
			if name, err := d.ReadToken(); err == nil {
				return name.String()
			}
		}
		if d.SkipValue() != nil {
			break
		}
	}
	return ""
}
