import { CoveyError, codeOf } from "@covey/contracts";
import { whenDescriptorsAllow } from "../shell/descriptors.js";

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: "permission is denied",
  EPERM: "the system does not permit it",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file would be larger than the system allows",
  ENOTDIR: "part of the path is a file, not a folder",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "the name is too long",
  ERR_INVALID_ARG_VALUE: "a path cannot hold a NUL character",
};

/** Puts the system's errors into plain words. Work that found no file descriptor is done again. */
export async function explainingFailure<T>(verb: "read" | "write", path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await whenDescriptorsAllow(work);
  } catch (error) {
    const code = codeOf(error);
    const cause = code && CAUSES[code];
    if (!cause) throw error;
    const outcome = verb === "write" ? " Nothing was changed." : "";
    throw new CoveyError(`Cannot ${verb} ${path}: ${cause}.${outcome}`, { code, cause: error });
  }
}
