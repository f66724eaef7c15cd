package behaviour

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/ioc"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

// minRenamed is how many documents must be written under one added extension for it to look like encryption.
const minRenamed = 20

var (
	codeExtensions     = []string{".exe", ".dll", ".scr", ".sys", ".com", ".cpl", ".ps1", ".vbs", ".vbe", ".js", ".jse", ".hta", ".bat", ".cmd", ".jar", ".sh"}
	documentExtensions = []string{".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".pdf", ".txt", ".jpg", ".jpeg", ".png", ".csv", ".rtf", ".zip"}
	// harmlessSuffixes are what installers, archivers and Explorer add to a name.
	harmlessSuffixes = []string{".lnk", ".tmp", ".bak", ".gz", ".zip", ".part", ".new", ".mui", ".xml", ".json"}
)

// DroppedFiles is the output of sandbox_dropped_files.
type DroppedFiles struct {
	findings
	// Files holds what the sandbox collected, then what was only seen being written or deleted.
	Files []sandboxreport.File `json:"files"`
}

func droppedTool() tools.Tool {
	return reportTool(tools.Spec{
		Name: "sandbox_dropped_files", Version: "3",
		Description: "Files written or deleted in the sandbox, and payloads dumped from memory, with hashes where known.",
	}, readDropped)
}

func readDropped(_ context.Context, file *tools.File, r *sandboxreport.Report, _ tools.NoArgs) (*DroppedFiles, error) {
	out := &DroppedFiles{}
	files := touchedFiles(r)
	kinds, added := map[string]int{}, map[string]int{}
	for _, f := range files {
		if f.Origin.Apart() {
			kinds["apart"]++
			continue
		}
		kinds[f.Kind]++
		name := strings.ToLower(sandboxreport.BaseName(f.Path))
		extension := path.Ext(name)
		switch {
		case f.Kind == "payload":
			out.trait("observed.payload_in_memory", "", f.Type)
		case f.Kind != "dropped" && f.Kind != "written", strings.HasPrefix(name, "__psscriptpolicytest"):
		case f.SHA256 == file.SHA256 && f.SHA256 != "":
			// A sandbox also collects the sample itself, when it is moved or deleted.
			if isTarget(r, name) && strings.Contains(strings.ToLower(f.Path), `\temp\`+name) {
				continue
			}
			out.trait("observed.copied_itself", "", f.Path)
			out.indicator(ioc.FilePath, f.Path, "copy of the sample", "")
		case slices.Contains(codeExtensions, extension) || strings.HasPrefix(f.Type, "PE32") || strings.HasPrefix(f.Type, "ELF"):
			out.trait("observed.dropped_code", "", f.Path)
			out.indicator(ioc.SHA256, f.SHA256, "dropped file", "")
			out.indicator(ioc.FilePath, f.Path, "dropped file", "")
		case slices.Contains(documentExtensions, path.Ext(strings.TrimSuffix(name, extension))) &&
			!slices.Contains(harmlessSuffixes, extension) && !slices.Contains(documentExtensions, extension):
			if added[extension]++; added[extension] == minRenamed {
				out.trait("observed.documents_renamed", "", f.Path)
			}
		}
		if f.Kind != "deleted" && strings.Contains(strings.ToLower(f.Path), `\start menu\programs\startup\`) && name != "desktop.ini" {
			out.trait("observed.startup_folder", "", f.Path)
		}
	}
	ownFirst(files, func(f sandboxreport.File) sandboxreport.Origin { return f.Origin })
	out.Files = shown(&out.findings, "files", files)
	for i := range out.Files {
		out.Files[i].Path, out.Files[i].Type = cell(out.Files[i].Path), cell(out.Files[i].Type)
	}
	out.Summary = fmt.Sprintf("%s written and %d deleted, and %s from memory; %d more belong to the harness or the system.",
		plural.Count(kinds["dropped"]+kinds["written"], "file"), kinds["deleted"], plural.Count(kinds["payload"]+kinds["memory"], "dump"), kinds["apart"])
	if !r.Recorded[sandboxreport.SectionFiles] && len(files) == 0 {
		out.Summary = notRecorded("dropped files")
	}
	return out, nil
}

func isTarget(r *sandboxreport.Report, name string) bool {
	return slices.ContainsFunc(r.Targets, func(t sandboxreport.Target) bool { return strings.EqualFold(t.Name, name) })
}

func touchedFiles(r *sandboxreport.Report) []sandboxreport.File {
	files := slices.Clone(r.Files)
	listed := map[string]int{}
	for i, f := range files {
		listed["written"+withoutDrive(f.Path)] = i
	}
	kinds := map[string]string{sandboxreport.FileWritten: "written", sandboxreport.FileDeleted: "deleted", "file_delete_detected": "deleted"}
	for _, event := range r.Events {
		kind, name := kinds[event.Kind], event.Get("TargetFilename")
		if kind == "" || name == "" {
			continue
		}
		key := kind + withoutDrive(name)
		if i, known := listed[key]; !known {
			listed[key] = len(files)
			files = append(files, sandboxreport.File{Path: name, Kind: kind, PID: event.PID(), Origin: event.Origin})
		} else if event.Origin == sandboxreport.Sample || files[i].Origin == sandboxreport.Unattributed {
			files[i].Origin, files[i].PID = event.Origin, event.PID()
		}
	}
	return files
}
