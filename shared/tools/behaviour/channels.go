package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tribunal/shared/detect/cmdline"
	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/ioc"
	"tribunal/shared/text/lazy"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

// Channels is the output of sandbox_channels.
type Channels struct {
	findings
	Mutexes  []Channel `json:"mutexes"`
	Pipes    []Channel `json:"pipes"`
	Registry []Channel `json:"registry"`
	Services []Channel `json:"services"`
	Tasks    []Channel `json:"tasks"`

	// own and apart count the rows of each list, also those past what is kept. Kept rows are in listed.
	own, apart map[*[]Channel]int
	listed     map[Channel]bool
}

// Channel is a named object that a process made or changed.
type Channel struct {
	Name   string               `json:"name"`
	Action string               `json:"action,omitempty"`
	Value  string               `json:"value,omitempty"`
	PID    int                  `json:"pid,omitempty"`
	Origin sandboxreport.Origin `json:"origin"`
}

var (
	runKey     = lazy.Regexp(`(?i)\\CurrentVersion\\(Policies\\Explorer\\)?Run(Once|OnceEx|Services)?\\.`)
	serviceKey = lazy.Regexp(`(?i)\\(?:CurrentControlSet|ControlSet\d+)\\Services\\([^\\]+)\\ImagePath$`)
	taskFile   = lazy.Regexp(`(?i)\\Windows\\(?:System32\\)?Tasks\\(.+)`)
	newTask    = lazy.Regexp(`(?i)schtasks(?:\.exe)?"?\s(?:.*\s)?[-/]create\s`)
	taskName   = lazy.Regexp(`(?i)\s[-/]tn\s+("[^"]*"|\S+)`)
	newService = lazy.Regexp(`(?i)\bsc(?:\.exe)?"?\s+create\s+("[^"]*"|\S+)`)
	// windowsMutex matches the mutexes that Windows' libraries make in any program.
	windowsMutex = lazy.Regexp(`(?i)^(\\Sessions\\\d+)?(\\BaseNamedObjects\\)?(Local\\|Global\\)?(SM0:|Zones|CicLoad|MSCTF|CTF\.|_!MSFTHISTORY!_|WininetStartup|WininetConnection|WininetProxy|RasPbFile|DBWinMutex|ShimCache|!IETld|IESQMMUTEX|c:!|!PrivacIE|\.net clr|WERReporting|AmiProviderMutex|_MSIExecute|SessionImmersiveColor|MidiMapper|DirectSound|__DDraw)`)
)

func channelsTool() tools.Tool {
	return reportTool(tools.Spec{
		Name: "sandbox_channels", Version: "3",
		Description: "Mutexes, named pipes, registry changes, services and scheduled tasks from the sandbox run.",
	}, readChannels)
}

func readChannels(_ context.Context, file *tools.File, r *sandboxreport.Report, _ tools.NoArgs) (*Channels, error) {
	out := &Channels{own: map[*[]Channel]int{}, apart: map[*[]Channel]int{}, listed: map[Channel]bool{}}
	for _, event := range r.Events {
		out.read(file, event)
	}
	var counts, unknown []string
	for _, list := range []struct {
		rows    *[]Channel
		noun    string
		section string
	}{
		{&out.Mutexes, "mutex", sandboxreport.SectionMutexes}, {&out.Pipes, "pipe", sandboxreport.SectionPipes},
		{&out.Registry, "registry change", sandboxreport.SectionRegistry},
		{&out.Services, "service", sandboxreport.SectionServices}, {&out.Tasks, "scheduled task", sandboxreport.SectionProcesses},
	} {
		rows, own := *list.rows, out.own[list.rows]
		ownFirst(rows, func(c Channel) sandboxreport.Origin { return c.Origin })
		if *list.rows = append([]Channel{}, rows[:min(len(rows), maxRows)]...); own+out.apart[list.rows] > maxRows {
			out.Anomalies = append(out.Anomalies, fmt.Sprintf("only %d of %s are listed", maxRows, plural.Count(own+out.apart[list.rows], list.noun)))
		}
		if r.Recorded[list.section] || own > 0 {
			counts = append(counts, plural.Count(own, list.noun))
		} else {
			unknown = append(unknown, plural.Noun(0, list.noun))
		}
	}
	if len(counts) > 0 {
		out.Summary = fmt.Sprintf("Apart from the harness and the system: %s. ", strings.Join(counts, ", "))
	}
	if len(unknown) > 0 {
		out.Summary += notRecorded(strings.Join(unknown, ", "))
	}
	out.Summary = strings.TrimSpace(out.Summary)
	return out, nil
}

func (out *Channels) read(file *tools.File, event sandboxreport.Event) {
	own := !event.Origin.Apart()
	add := func(list *[]Channel, trait, name, action, value string) {
		row, counts := Channel{cell(strings.Trim(name, `"`)), action, cell(value), event.PID(), event.Origin}, out.apart
		if own {
			counts = out.own
		}
		if !out.listed[row] {
			if counts[list]++; counts[list] <= maxRows {
				*list, out.listed[row] = append(*list, row), true
			}
		}
		if own && trait != "" {
			out.trait(trait, place(event.Process), strings.Trim(name, `"`))
		}
	}
	switch event.Kind {
	case sandboxreport.MutexCreated:
		name := event.Get("MutexName")
		if windowsMutex().MatchString(name) {
			event.Origin, own = sandboxreport.System, false
		}
		if add(&out.Mutexes, "observed.mutex", name, "", ""); own {
			out.indicator(ioc.Mutex, name, place(event.Process), "")
		}
	case sandboxreport.PipeCreated:
		add(&out.Pipes, "", event.Get("PipeName"), event.Get("EventType"), "")
	case sandboxreport.ServiceCreated:
		add(&out.Services, "observed.service", event.Get("ServiceName"), "created", event.Get("ImagePath"))
	case sandboxreport.ServiceStarted:
		add(&out.Services, "", event.Get("ServiceName"), "started", "")
	case sandboxreport.RegistryAdd, sandboxreport.RegistryDelete, sandboxreport.RegistryRename:
		add(&out.Registry, "", event.Get("TargetObject"), strings.TrimPrefix(event.Kind, "registry_"), event.Get("NewName"))
	case sandboxreport.RegistrySet:
		key, value := event.Get("TargetObject"), event.Get("Details")
		add(&out.Registry, "", key, "set", value)
		// A log can hold a million of these, so plain searches come before the patterns.
		if lower := strings.ToLower(key); !strings.HasSuffix(lower, `\imagepath`) && !strings.Contains(lower, `\run`) {
			return
		}
		if service := serviceKey().FindStringSubmatch(key); service != nil {
			add(&out.Services, "observed.service", service[1], "configured", value)
		}
		if own && runKey().MatchString(key) {
			out.trait("observed.run_key", place(event.Process), key, value)
			out.indicator(ioc.RegistryKey, key, place(event.Process), "")
			if len(cmdline.Traits(file.Vocabulary(), value)) > 0 {
				out.trait("observed.run_key_command", place(event.Process), value)
			}
		}
	case sandboxreport.FileWritten:
		if task := taskFile().FindStringSubmatch(event.Get("TargetFilename")); task != nil {
			add(&out.Tasks, "observed.task", task[1], "written", "")
		}
	case sandboxreport.ProcessCreation:
		line := event.Get("CommandLine")
		if service := newService().FindStringSubmatch(line); service != nil {
			add(&out.Services, "observed.service", service[1], "created", line)
		}
		if newTask().MatchString(line) {
			add(&out.Tasks, "observed.task", cmp.Or(append(taskName().FindStringSubmatch(line), "", "")[1], line), "created", line)
		}
	}
}
