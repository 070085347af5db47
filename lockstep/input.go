package lockstep

// An entry is what Simulation.Step gets for one seat. It is empty for a vacant seat. Otherwise its first byte is
// the input's length<<2 | a status, and the input and then any commands follow.
const (
	statusPresent = 1 + iota
	statusJoined
	statusLeft

	maxEntryBytes = 1000 // always fits a datagram
)

// Input is one seat's part in one tick. The zero Input is a vacant seat.
type Input struct {
	Present bool   // a player has the seat
	Joined  bool   // this is their first tick, or their first since they left
	Left    bool   // this is the first tick without them
	Data    []byte // from their [Config.Input]; it may have any length up to MaxInputBytes
}

// ReadInput unpacks one of the inputs that a session or its replay hands to Step.
func ReadInput(input []byte) Input {
	status, data, _ := splitEntry(input)
	return Input{
		Present: status == statusPresent || status == statusJoined,
		Joined:  status == statusJoined,
		Left:    status == statusLeft,
		Data:    data,
	}
}

// splitEntry takes a malformed entry for a vacant seat's.
func splitEntry(entry []byte) (status byte, data, commands []byte) {
	if len(entry) == 0 || int(entry[0]>>2) >= len(entry) {
		return 0, nil, nil
	}
	end := 1 + entry[0]>>2
	return entry[0] & 3, entry[1:end:end], entry[end:]
}

func appendEntry(dst []byte, status byte, data []byte) []byte {
	return append(append(dst, byte(len(data))<<2|status), data...)
}

// appendHeld appends the entry that follows this one if the player changes nothing.
func appendHeld(dst, entry []byte) []byte {
	if in := ReadInput(entry); in.Present {
		return appendEntry(dst, statusPresent, in.Data)
	}
	return dst
}
