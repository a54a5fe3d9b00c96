// What the module adds to Foundry's own types.

declare module "fvtt-types/configuration" {
  interface SettingConfig {
    "rollwright.service": string;
    "rollwright.room": string;
    "rollwright.imported": string;
  }

  interface FlagConfig {
    Actor: { rollwright: { receipt: string; values: string; hadClass: boolean } };
    ChatMessage: { rollwright: { room: string; event: number } };
    User: { rollwright: { seat: string } };
  }
}

declare global {
  namespace CONFIG {
    interface Queries {
      "rollwright.askForSeat": (data: { user: string }) => Promise<boolean>;
      "rollwright.giveSeat": (data: { ticket: string }) => Promise<void>;
    }
  }

  interface CONFIG {
    /** Only in a dnd5e world. */
    DND5E?: Record<"abilities" | "skills", Record<string, { fullKey?: string }>>;
  }
}

export {};
