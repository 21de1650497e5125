// The profiles of a session's folder, for a front end that may not share its files.
import {
  type Covey,
  codeOf,
  messageOf,
  type Profile,
  type ProfileChange,
  type ProfileSummary,
  type Session,
} from "@covey/contracts";
import { setAgentEnabled } from "../agents/change-state.js";
import { findAgent } from "../agents/find-agent.js";
import {
  createProfile,
  editProfile,
  fileOf,
  removeProfile,
  replaceProfile,
  setAgentModel,
} from "../agents/profile-editor.js";

type Runtime = Pick<Covey, "ports"> & Partial<Pick<Covey, "reload" | "checkModel">>;

export class SessionProfiles {
  readonly #covey: Runtime;
  readonly #session: Session;
  readonly #warn: (message: string) => void;
  #lastWarning: string | undefined;

  constructor(covey: Runtime, session: Session, warn: (message: string) => void) {
    this.#covey = covey;
    this.#session = session;
    this.#warn = warn;
  }

  async list(): Promise<ProfileSummary[]> {
    await this.#reload();
    const { profiles, diagnostics } = this.#session.configuration;
    return profiles.map(({ name, description, source, enabled, model, tools, path, prompt }) => {
      const faults = diagnostics.filter((each) => each.path === path).map(({ message }) => message);
      const isEditable = source === "user" || source === "project";
      return {
        name,
        description,
        source,
        enabled,
        model,
        tools: tools && [...tools],
        path,
        prompt,
        isEditable,
        faults,
      };
    });
  }

  async file(name: string): Promise<string> {
    return Buffer.from(await this.#covey.ports.files.read(fileOf(this.#find(name)).path)).toString("base64");
  }

  async change(name: string, change: ProfileChange): Promise<{ path?: string }> {
    const path = await this.#apply(name, change);
    this.#lastWarning = undefined;
    const isTakenIn = await this.#reload();
    // If it is still disabled, its own file has `disable: true`, as OpenCode's profiles can.
    if (change.kind === "enable" && change.enabled && isTakenIn && !this.#find(name).enabled) {
      await editProfile(this.#find(name), { fields: { disable: null } });
      await this.#reload();
    }
    return path === undefined ? {} : { path };
  }

  /** Looking at profiles must not cost a running session the project's hooks. False if nothing was taken in. */
  async #reload(): Promise<boolean> {
    try {
      await this.#covey.reload?.({ keepTrusted: true });
      this.#lastWarning = undefined;
      return this.#covey.reload !== undefined;
    } catch (error) {
      if (codeOf(error) !== "untrusted") throw error;
      const message = `Changes to profiles are saved, but this session cannot take them in yet. ${messageOf(error)}`;
      if (message !== this.#lastWarning) this.#warn(message);
      this.#lastWarning = message;
      return false;
    }
  }

  async #apply(name: string, change: ProfileChange): Promise<string | undefined> {
    const { paths } = this.#session.configuration;
    if (change.kind === "create") {
      const { scope, description, prompt } = change;
      return (await createProfile({ name, scope, description, prompt }, paths)).profile.path;
    }
    const profile = this.#find(name);
    switch (change.kind) {
      case "remove":
        return removeProfile(profile, paths.coveyHome);
      case "enable":
        await setAgentEnabled(profile.name, change.enabled, paths.coveyHome);
        break;
      case "model":
        this.#covey.checkModel?.(change.model);
        await setAgentModel(profile, change.model, paths.coveyHome);
        break;
      case "edit":
        await editProfile(
          profile,
          change.field === "prompt" ? { prompt: change.text } : { fields: { [change.field]: change.text || null } },
        );
        break;
      case "replace":
        await replaceProfile(profile, Buffer.from(change.original, "base64"), Buffer.from(change.edited, "base64"));
        break;
    }
    return undefined;
  }

  #find(name: string): Profile {
    return findAgent(this.#session.configuration.profiles, name);
  }
}
