// Labelled controls. None holds a value of its own.

import { useId } from "preact/hooks";

interface FieldProps<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
  hint?: string | null;
}

interface TextProps extends FieldProps<string> {
  /** `code` is for formulas and seeds, which a phone must not correct. */
  kind?: "text" | "code" | "number";
  placeholder?: string | number | null;
  suggestions?: string[];
  isRequired?: boolean;
  min?: number;
  max?: number;
}

export function TextField({ label, value, onChange, hint, kind = "text", ...more }: TextProps) {
  const id = useId();
  const { placeholder, suggestions = [], isRequired, min, max } = more;
  const common = {
    id,
    value,
    placeholder: String(placeholder ?? ""),
    required: isRequired,
    autocomplete: "off",
    "aria-describedby": hint ? `${id}-hint` : undefined,
    onInput: (event: { currentTarget: HTMLInputElement }) => onChange(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {kind === "number" && <input type="number" min={min} max={max} {...common} />}
      {kind === "code" && <input autocapitalize="none" spellcheck={false} {...common} />}
      {kind === "text" && <input list={`${id}-list`} {...common} />}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
      {kind === "text" && (
        <datalist id={`${id}-list`}>
          {suggestions.map((text) => (
            <option value={text} />
          ))}
        </datalist>
      )}
    </div>
  );
}

export interface Item {
  key: string;
  name: string;
  description?: string;
}

export function Select({ label, value, onChange, items }: FieldProps<string> & { items: Item[] }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {items.map(({ key, name }) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

export const Checkbox = ({ label, value, onChange, hint }: FieldProps<boolean>) => (
  <label class="tick">
    <input
      type="checkbox"
      checked={value}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
    <span>
      {label}
      {hint && <small>{hint}</small>}
    </span>
  </label>
);

export function CheckboxGroup({
  label,
  value,
  onChange,
  items,
}: FieldProps<string[]> & { items: Item[] }) {
  if (!items.length) return null;
  const toggle = (key: string, isOn: boolean) =>
    onChange(
      items.map((item) => item.key).filter((each) => (each === key ? isOn : value.includes(each))),
    );
  return (
    <fieldset>
      <legend>{label}</legend>
      {items.map(({ key, name, description }) => (
        <Checkbox
          label={name}
          hint={description}
          value={value.includes(key)}
          onChange={(isOn) => toggle(key, isOn)}
        />
      ))}
    </fieldset>
  );
}
