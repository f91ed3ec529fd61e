import Plugin from './warplens';

export default class extends Plugin {
  static readonly id = 'dev.warplens.Kernels';
}
