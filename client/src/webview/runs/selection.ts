import { useMemo } from 'preact/hooks';
import { useSaved } from '../host';

/** What an item is known by. Neither may depend on its place. */
export interface Identity<Item> {
  /** Of its content. Copies share it. */
  readonly keyOf: (item: Item) => string;
  /** It outlasts an edit, and counts only while no other item has it. */
  readonly nameOf: (item: Item) => string | null;
}

interface Choice {
  readonly key: string;
  readonly copy: number;
  readonly name: string | null;
}

/** The selected item, wherever it has moved. It is undefined while that is not among the items. */
export function useSelection<Item>(
  savedAs: string,
  items: readonly Item[],
  { keyOf, nameOf }: Identity<Item>,
): [Item | undefined, (item: Item) => void] {
  const [choice, choose] = useSaved<Choice | null>(savedAs, null);
  const copiesOf = (key: string): Item[] => items.filter((item) => keyOf(item) === key);
  const onlyOneNamed = (name: string | null): Item | undefined => {
    const named = name === null ? [] : items.filter((item) => nameOf(item) === name);
    return named.length === 1 ? named[0] : undefined;
  };
  const find = ({ key, copy, name }: Choice): Item | undefined => {
    const copies = copiesOf(key);
    return copies[copy] ?? copies.at(-1) ?? onlyOneNamed(name);
  };
  const select = (item: Item): void => {
    const [key, name] = [keyOf(item), nameOf(item)];
    choose({ key, copy: copiesOf(key).indexOf(item), name: onlyOneNamed(name) ? name : null });
  };
  return [useMemo(() => (choice ? find(choice) : undefined), [items, choice]), select];
}
