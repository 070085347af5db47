package fixed

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// maxTextLength leaves room for every digit of any float64.
const maxTextLength = 1100

// format describes how the raw integers of one type map to decimals.
type format struct {
	fractionBits uint
	limit        int64
}

var (
	qFormat    = format{16, int64(Max)}
	wideFormat = format{32, int64(WideMax)}
	unitFormat = format{30, math.MaxInt32}

	powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}
)

// Parse reads an exact decimal, such as "-9.81" or "1.5e-3", and rounds it once to the nearest Q,
// ties away from zero. A number that rounds to beyond [Min] or [Max] is an error.
func Parse(s string) (Q, error) {
	raw, err := qFormat.parse(s)
	return Q(raw), err
}

// MustParse is [Parse] for constants: it panics on an error.
func MustParse(s string) Q {
	q, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return q
}

// ParseWide is [Parse] for a Wide.
func ParseWide(s string) (Wide, error) {
	raw, err := wideFormat.parse(s)
	return Wide(raw), err
}

// ParseUnit is [Parse] for a Unit.
func ParseUnit(s string) (Unit, error) {
	raw, err := unitFormat.parse(s)
	return Unit(raw), err
}

func (f format) parse(s string) (int64, error) {
	if len(s) > maxTextLength {
		return 0, fmt.Errorf("number %q... has %d characters; the limit is %d", s[:20], len(s), maxTextLength)
	}
	mantissa, exponent, ok := splitDecimal(s)
	if !ok {
		return 0, fmt.Errorf("%q is not a decimal number", s)
	}
	raw, ok := f.round(mantissa, exponent)
	if !ok {
		return 0, fmt.Errorf("%s is outside the range %s to %s", s, f.text(-f.limit), f.text(f.limit))
	}
	return raw, nil
}

// splitDecimal reads s as mantissa·10^exponent. It keeps the exponent from package decimal, whose
// work grows with it, and limits it to a size at which every format has overflowed or vanished.
func splitDecimal(s string) (mantissa decimal.Decimal, exponent int32, ok bool) {
	const decisive = maxTextLength + 20
	for i := range len(s) {
		if c := s[i]; c == 'e' || c == 'E' {
			digits := s[i+1:]
			e, err := strconv.ParseInt(digits, 10, 32)
			// ParseInt reports a range error before it has seen every character.
			if err != nil && (!errors.Is(err, strconv.ErrRange) || strings.TrimLeft(digits[1:], "0123456789") != "") {
				return mantissa, 0, false
			}
			s, exponent = s[:i], int32(max(min(e, decisive), -decisive))
			break
		} else if i > 0 && (c == '-' || c == '+') {
			return mantissa, 0, false
		}
	}
	mantissa, err := decimal.NewFromString(s)
	return mantissa, exponent, err == nil
}

// round returns the raw value nearest to mantissa·10^exponent, and whether it is in range.
func (f format) round(mantissa decimal.Decimal, exponent int32) (int64, bool) {
	one := int64(1) << f.fractionBits
	digits, places := mantissa.Coefficient(), -mantissa.Exponent()-exponent
	if digits.IsInt64() && places >= 0 && int(places) < len(powersOfTen) {
		// Nearly every number takes this path, which is several times quicker than big arithmetic.
		if raw := MulDiv(digits.Int64(), one, powersOfTen[places]); magnitude(raw) < uint64(f.limit) {
			return raw, true
		}
	}
	switch wholeDigits := int32(mantissa.NumDigits()) - places; {
	case mantissa.IsZero() || wholeDigits < -11:
		return 0, true
	case wholeDigits > 11:
		return 0, false
	}
	raw := decimal.NewFromBigInt(digits, -places).Mul(decimal.NewFromInt(one)).Round(0)
	return raw.IntPart(), raw.Abs().LessThanOrEqual(decimal.NewFromInt(f.limit))
}

// text returns the shortest decimal that rounds to raw.
func (f format) text(raw int64) string {
	one := int64(1) << f.fractionBits
	whole, fraction := raw/one, raw%one
	for places := int32(0); ; places++ {
		scale := powersOfTen[places]
		if digits := MulDiv(fraction, scale, one); MulDiv(digits, one, scale) == fraction {
			return decimal.NewFromInt(whole).Add(decimal.New(digits, -places)).String()
		}
	}
}

// unmarshal sets *into from text, and leaves it alone on an error.
func unmarshal[T Q | Wide | Unit](into *T, f format, text []byte) error {
	raw, err := f.parse(string(text))
	if err == nil {
		*into = T(raw)
	}
	return err
}

// unmarshalJSON is unmarshal with the convention of encoding/json that null changes nothing.
func unmarshalJSON[T Q | Wide | Unit](into *T, f format, text []byte) error {
	if string(text) == "null" {
		return nil
	}
	return unmarshal(into, f, text)
}

// String returns the shortest decimal that [Parse] reads back as a.
func (a Q) String() string { return qFormat.text(int64(a)) }

// MarshalText writes a as String does.
func (a Q) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// MarshalJSON writes a as a JSON number.
func (a Q) MarshalJSON() ([]byte, error) { return a.MarshalText() }

// UnmarshalText reads text as [Parse] does.
func (a *Q) UnmarshalText(text []byte) error { return unmarshal(a, qFormat, text) }

// UnmarshalJSON reads a JSON number as [Parse] does.
func (a *Q) UnmarshalJSON(text []byte) error { return unmarshalJSON(a, qFormat, text) }

// String returns the shortest decimal that [ParseWide] reads back as a.
func (a Wide) String() string { return wideFormat.text(int64(a)) }

// MarshalText writes a as String does.
func (a Wide) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// MarshalJSON writes a as a JSON number.
func (a Wide) MarshalJSON() ([]byte, error) { return a.MarshalText() }

// UnmarshalText reads text as [ParseWide] does.
func (a *Wide) UnmarshalText(text []byte) error { return unmarshal(a, wideFormat, text) }

// UnmarshalJSON reads a JSON number as [ParseWide] does.
func (a *Wide) UnmarshalJSON(text []byte) error { return unmarshalJSON(a, wideFormat, text) }

// String returns the shortest decimal that [ParseUnit] reads back as a.
func (a Unit) String() string { return unitFormat.text(int64(a)) }

// MarshalText writes a as String does.
func (a Unit) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// MarshalJSON writes a as a JSON number.
func (a Unit) MarshalJSON() ([]byte, error) { return a.MarshalText() }

// UnmarshalText reads text as [ParseUnit] does.
func (a *Unit) UnmarshalText(text []byte) error { return unmarshal(a, unitFormat, text) }

// UnmarshalJSON reads a JSON number as [ParseUnit] does.
func (a *Unit) UnmarshalJSON(text []byte) error { return unmarshalJSON(a, unitFormat, text) }
