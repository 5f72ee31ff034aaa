import { ToolError } from '../../../api'
import type { OpenDriver } from './steps'

/** The script never changes: the steps come on its input, as JSON in base64, which no code page alters. */
const SCRIPT = `
$ErrorActionPreference = 'Stop'
Add-Type @'
using System;
using System.Runtime.InteropServices;
public static class Desk {
  [StructLayout(LayoutKind.Sequential)] struct Key { public ushort Code, Scan; public uint Flags, Time; public IntPtr Extra; public uint Pad1, Pad2; }
  [StructLayout(LayoutKind.Sequential)] struct Input { public uint Type; public Key Key; }
  [DllImport("user32")] static extern uint SendInput(uint count, Input[] inputs, int size);
  [DllImport("user32")] public static extern bool SetProcessDPIAware();
  [DllImport("user32")] public static extern bool SetCursorPos(int x, int y);
  [DllImport("user32")] static extern void mouse_event(int flags, int x, int y, int data, IntPtr extra);
  [DllImport("user32", CharSet = CharSet.Unicode)] public static extern short VkKeyScan(char sign);
  public static void Mouse(int flags, int data) { mouse_event(flags, 0, 0, data, IntPtr.Zero); }
  static Input Stroke(int code, int scan, uint flags) {
    if (code >= 0x21 && code <= 0x2e || code == 0x5b) flags |= 1;
    return new Input { Type = 1, Key = new Key { Code = (ushort)code, Scan = (ushort)scan, Flags = flags } };
  }
  static void Send(params Input[] inputs) {
    if (SendInput((uint)inputs.Length, inputs, Marshal.SizeOf(typeof(Input))) == 0) throw new Exception("Windows blocked the input");
  }
  public static void Write(string text) { foreach (char sign in text) Send(Stroke(0, sign, 4), Stroke(0, sign, 6)); }
  public static void Press(int[] codes) {
    var inputs = new Input[2 * codes.Length];
    for (int i = 0; i < codes.Length; i++) {
      inputs[i] = Stroke(codes[i], 0, 0);
      inputs[inputs.Length - 1 - i] = Stroke(codes[i], 0, 2);
    }
    Send(inputs);
  }
}
'@
[void][Desk]::SetProcessDPIAware()
$steps = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String([Console]::In.ReadToEnd())) | ConvertFrom-Json
$buttons = @{ left = 6; right = 24; middle = 96 }
$wheel = @{ up = 2048, 120; down = 2048, -120; left = 4096, -120; right = 4096, 120 }
foreach ($step in $steps) {
  switch ($step.kind) {
    move { [void][Desk]::SetCursorPos($step.x, $step.y) }
    click { 1..$step.count | % { [Desk]::Mouse($buttons[$step.button], 0) } }
    drag { [Desk]::Mouse(2, 0); sleep -m 100; [void][Desk]::SetCursorPos($step.x, $step.y); sleep -m 100; [Desk]::Mouse(4, 0) }
    scroll { $way = $wheel[$step.direction]; [Desk]::Mouse($way[0], $way[1] * $step.count) }
    type { [Desk]::Write($step.text) }
    key {
      $codes = @(foreach ($held in $step.modifiers) { $held[2] })
      if ($step.key -is [string]) {
        $scan = [Desk]::VkKeyScan($step.key[0])
        if ($scan -band 256) { $codes += 16 }
        $codes += $scan -band 255
      } else { $codes += $step.key[2] }
      [Desk]::Press($codes)
    }
  }
  sleep -m 20
}`

export const windows: OpenDriver = async (programs) => {
  const shell = await programs.find('powershell', 'pwsh')
  if (!shell) throw new ToolError('PowerShell is not on the path', { advice: 'Ask the user to install it.' })
  const script = Buffer.from(SCRIPT, 'utf16le').toString('base64')
  return (steps) =>
    programs.run(shell, ['-NoProfile', '-NonInteractive', '-EncodedCommand', script], {
      input: Buffer.from(JSON.stringify(steps)).toString('base64'),
      seconds: 90,
    })
}
