// Foundry's Roll, as far as fvtt-types declares its stored form (`Roll#toJSON`, `DiceTerm.Result`).

class DiceTerm {
  get total() {
    return this.results.reduce((sum, die) => sum + (die.active ? (die.count ?? die.result) : 0), 0);
  }
}
class Die extends DiceTerm {}
class FateDie extends DiceTerm {}
class OperatorTerm {
  get total() {
    return this.operator;
  }
}
class NumericTerm {
  get total() {
    return this.number;
  }
}

export const terms = { Die, FateDie, OperatorTerm, NumericTerm };

const termOf = (data) => Object.assign(new terms[data.class](), data);

export class Roll {
  #data;

  static fromJSON(json) {
    const data = JSON.parse(json);
    if (data.class !== "Roll" || !data.evaluated) throw new Error("This is no evaluated Roll.");
    const roll = new Roll();
    roll.#data = data;
    const parts = data.terms.map(termOf);
    const dice = [...data.dice.map(termOf), ...parts.filter((term) => term instanceof DiceTerm)];
    return Object.assign(roll, {
      formula: data.formula,
      total: data.total,
      options: data.options,
      terms: parts,
      dice,
    });
  }

  toJSON() {
    return this.#data;
  }
}
