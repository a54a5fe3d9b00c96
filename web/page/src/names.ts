import type { Character } from "@rollwright/client";

export const nameOf = (items: { key: string; name: string }[], key: string) =>
  items.find((item) => item.key === key)?.name ?? key;

export const characterName = ({ details }: Pick<Character, "details">) =>
  details.find(({ key }) => key === "name")?.values.join(" ") ?? "";
