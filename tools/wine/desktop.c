/* Stands in for the programs around cropmark on a Windows desktop.
 *
 *   desktop hold SHARING FILE   keeps FILE open, as a viewer does, until standard input ends
 *   desktop view FILE           copies FILE to FILE.shown
 *   desktop click COMMAND       runs COMMAND in a console of its own, as Explorer does
 */
#include <stdio.h>
#include <windows.h>

int wmain(int count, wchar_t **args) {
    if (count == 4 && !wcscmp(args[1], L"hold")) {
        HANDLE file = CreateFileW(args[3], GENERIC_READ, _wtoi(args[2]), NULL, OPEN_EXISTING, 0, NULL);
        if (file == INVALID_HANDLE_VALUE) return 1;
        puts("holding");
        fflush(stdout);
        return getchar() != EOF;
    }
    if (count == 3 && !wcscmp(args[1], L"view")) {
        wchar_t copy[4096];
        swprintf(copy, 4096, L"%ls.shown", args[2]);
        return !CopyFileW(args[2], copy, FALSE);
    }
    if (count == 3 && !wcscmp(args[1], L"click")) {
        STARTUPINFOW start = {
            .cb = sizeof start,
            .dwFlags = STARTF_USESTDHANDLES,
            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
            .hStdError = GetStdHandle(STD_ERROR_HANDLE),
        };
        PROCESS_INFORMATION child;
        DWORD status;
        if (!CreateProcessW(NULL, args[2], NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start, &child)) return 99;
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
        return (int)status;
    }
    return 99;
}
