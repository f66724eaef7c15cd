package behaviour

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/detect/cmdline"
	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

// Processes is the output of sandbox_processes.
type Processes struct {
	findings
	Processes []sandboxreport.Process `json:"processes"`
	// Commands were run, or tried, by a process that the report does not show.
	Commands []string `json:"commands,omitempty"`
}

func processesTool() tools.Tool {
	return reportTool(tools.Spec{
		Name: "sandbox_processes", Version: "3",
		Description: "The sandbox run's processes and command lines, each marked as the sample's, the harness's or the system's.",
	}, readProcesses)
}

func readProcesses(ctx context.Context, file *tools.File, r *sandboxreport.Report, _ tools.NoArgs) (*Processes, error) {
	out := &Processes{}
	written, read := map[string]bool{}, map[string]bool{}
	for _, event := range r.Events {
		if event.Kind == sandboxreport.FileWritten && !event.Origin.Apart() {
			written[withoutDrive(event.Get("TargetFilename"))] = true
		}
	}
	for _, event := range r.Events {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		switch line := event.Get("CommandLine"); {
		case event.Origin.Apart():
		case event.Kind == sandboxreport.RemoteThread:
			if target := remoteTarget(r, event); target != "" {
				out.trait("observed.remote_thread", place(event.Process), target)
			}
		case event.Kind == sandboxreport.ProcessCreation && !read[line+event.Get("Image")]:
			read[line+event.Get("Image")] = true
			for _, trait := range cmdline.Traits(file.Vocabulary(), line) {
				out.trait("observed."+trait.ID, place(event.Process), trait.Values...)
			}
			if event.Process == nil {
				out.Commands = append(out.Commands, cell(line))
			} else if image := event.Process.Image; image != "" && written[withoutDrive(image)] {
				out.trait("observed.ran_dropped_file", place(event.Process), image)
			}
		}
	}
	origins := map[sandboxreport.Origin]int{}
	var names []string
	for _, p := range r.Processes {
		origins[p.Origin]++
		if p.Origin == sandboxreport.Sample && len(names) < 5 && len(p.Name) < 80 && !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	listed := slices.Clone(r.Processes)
	ownFirst(listed, func(p *sandboxreport.Process) sandboxreport.Origin { return p.Origin })
	out.Processes, out.Commands = []sandboxreport.Process{}, shown(&out.findings, "commands", out.Commands)
	for _, p := range shown(&out.findings, "processes", listed) {
		row := *p
		row.Name, row.Image, row.CommandLine = cell(p.Name), cell(p.Image), cell(p.CommandLine)
		out.Processes = append(out.Processes, row)
	}
	out.Summary = fmt.Sprintf("%s of the sample, %d of the harness and %d of the system.",
		plural.Count(origins[sandboxreport.Sample], "process"), origins[sandboxreport.Harness], origins[sandboxreport.System])
	switch {
	case !r.Recorded[sandboxreport.SectionProcesses] && len(r.Processes) == 0:
		out.Summary = notRecorded("processes")
	case len(names) == 0:
		out.Summary += " The sample may not have run."
	default:
		out.Summary += " The sample's include " + strings.Join(names, ", ") + "."
	}
	if r.Format == sandboxreport.Sysmon && !r.SampleFound {
		out.Summary += " " + guessedOrigins
	}
	return out, nil
}

const guessedOrigins = "No process in the log has this file's hash or name, so all but the operating system's own are counted as the sample's."

// withoutDrive makes paths comparable: Triage writes some without their drive.
func withoutDrive(path string) string {
	if len(path) > 2 && path[1] == ':' {
		path = path[2:]
	}
	return strings.ToLower(path)
}

// remoteTarget names the process that a thread was started in. It returns "" when that is unknown, or the
// actor's own child: Windows starts every new process's first thread that way.
func remoteTarget(r *sandboxreport.Report, event sandboxreport.Event) string {
	if image := event.Get("TargetImage"); image != "" {
		return image
	}
	pid, _ := strconv.Atoi(event.Get("TargetProcessId"))
	for _, p := range r.Processes[:min(len(r.Processes), maxRows)] {
		if p.PID == pid && p.PPID != event.PID() {
			return p.Name
		}
	}
	return ""
}
