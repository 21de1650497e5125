/** What a model is shown in place of something that its provider would refuse. */
export const STAND_INS = {
  emptyMessage: "(empty message)",
  emptyResult: "(no output)",
  missingResult: "No result was recorded for this call, so its outcome is unknown.",
  strayResult: "Result of an earlier tool call:",
  acknowledgement: "Noted.",
  failure: "Error: ",
  imageFollows: "(The image follows in the next message.)",
  imageAttached: "(The image is attached.)",
  imageIsGif: "(An image was left out: this model cannot read GIF. Convert it to PNG and read it again.)",
  imageOfCall: (callId: string): string => `Image returned by tool call ${callId}:`,
  imageUnsupported: "(An image was left out: this model cannot see images.)",
  imageUnreadable: "(An image was left out: the provider cannot read it. The file may be damaged.)",
  imageTooLarge: "(An image was left out: it is larger than the provider accepts. Scale it down and read it again.)",
  imageTooOld: "(An earlier image was left out to keep within the provider's limits. Read it again if you need it.)",
} as const;
