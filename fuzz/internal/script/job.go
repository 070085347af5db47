package script

import "github.com/carom/carom/world"

// Job asks for a script to be played whole, and again from another machine's encoding of the world after Cut calls.
type Job struct {
	Script  Script
	Cut     int
	Encoded []byte
}

// Report answers a Job.
type Report struct {
	Outcomes []Outcome
	Encoded  []byte    // this machine's, at the cut
	Resumed  []Outcome // from the job's encoding
}

// Do plays the job.
func (j *Job) Do() (Report, error) {
	w, err := world.New(j.Script.Settings)
	if err != nil {
		return Report{}, err
	}
	before, after := j.Script.Calls[:j.Cut], j.Script.Calls[j.Cut:]
	r := Report{Outcomes: Play(w, before)}
	r.Encoded = w.Encode(nil)
	r.Outcomes = append(r.Outcomes, Play(w, after)...)
	if w, err = world.Decode(j.Encoded); err != nil {
		return Report{}, err
	}
	r.Resumed = Play(w, after)
	return r, nil
}
