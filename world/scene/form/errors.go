package form

import (
	"errors"
	"fmt"
	"strings"
)

// placeError says where in a file its cause lies.
type placeError struct {
	path       string // as .bodies[3].shapes[0]
	noun, name string // of the thing, if it has a name
	cause      error
}

func (e *placeError) Error() string {
	place := strings.TrimPrefix(e.path, ".")
	if e.name != "" {
		place += fmt.Sprintf(" (%s %.256q)", e.noun, e.name)
	}
	if place == "" {
		return e.cause.Error()
	}
	return place + ": " + e.cause.Error()
}

func (e *placeError) Unwrap() error { return e.cause }

func placed(err error) *placeError {
	if place, ok := errors.AsType[*placeError](err); ok {
		return place
	}
	return &placeError{cause: err}
}

// Inside puts one more step before the path of an error, if there is one.
func Inside(step string, err error) error {
	if err == nil {
		return nil
	}
	place := placed(err)
	place.path = step + place.path
	return place
}

// About names the thing, such as a body, that an error concerns.
func About(noun, name string, err error) error {
	place := placed(err)
	place.noun, place.name = noun, name
	return place
}
